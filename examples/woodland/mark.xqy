xquery version "1.0-ml";
(: Marks one plot as due. `coppice for-each` runs it for each document that matches. :)
declare variable $uri external;

xdmp:node-insert-child(doc($uri)/plot, <due/>)
