-- Has wrk send the requests of a file in turn. Each ends with a zero byte.
local requests, sent = {}, 0

function init(args)
  for text in io.open(args[1], "rb"):read("*a"):gmatch("([^%z]+)%z") do requests[#requests + 1] = text end
end

function request()
  sent = sent % #requests + 1
  return requests[sent]
end
