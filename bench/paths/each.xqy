declare variable $uri external;
xdmp:node-delete((doc($uri)//n)[1])
