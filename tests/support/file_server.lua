-- Serves a folder over HTTP on loopback, as a script of its own. Prints its port, and ends when asked for /stop or
-- when left idle. The folders of a path name the faults of its successive requests, as in /cut/busy/FILE:
-- "cut" hangs up half-way, "unmeasured" does so having given no length, "silent" hangs up at once, and "busy" is a 503.
local server = assert(require("socket").bind("127.0.0.1", 0))
print((select(2, server:getsockname())))
io.stdout:flush()
server:settimeout(60)
local requests = {}

for client in function() return server:accept() end do
  local path = require("socket.url").unescape((client:receive() or "GET /abandoned"):match "^GET (%S+)")
  repeat until (client:receive() or "") == ""
  if path == "/stop" then return client:close() end
  requests[path] = (requests[path] or 0) + 1
  local fault = path:match("^" .. ("/[^/]*"):rep(requests[path] - 1) .. "/([^/]*)/")
  local file <close> = io.open(arg[1] .. "/" .. path:match "[^/]*$", "rb")
  local body = file and file:read "a" or "not found"
  if fault ~= "silent" then
    client:send(("HTTP/1.0 %s\r\n%s\r\n"):format(fault == "busy" and "503 Busy" or file and "200 OK" or "404 Not Found",
      fault == "unmeasured" and "" or ("Content-Length: %d\r\n"):format(#body)))
    client:send(body, 1, (fault == "cut" or fault == "unmeasured") and #body // 2 or #body)
  end
  client:close()
end
