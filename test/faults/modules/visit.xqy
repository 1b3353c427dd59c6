(: A page that counts the visits of its session. :)
xdmp:set-session-field("visits", xdmp:get-session-field("visits", 0) + 1)
