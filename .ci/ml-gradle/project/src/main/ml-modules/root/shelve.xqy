declare namespace trgr = "http://marklogic.com/xdmp/triggers";
declare variable $trgr:uri external;

xdmp:node-insert-child(doc($trgr:uri)/book, <shelved/>)
