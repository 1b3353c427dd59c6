(: A task that is there to be cancelled. :)
xdmp:sleep(60000)
