-- Serves a folder over HTTP on loopback, as a script of its own. Prints its port, and ends when asked for /stop or
-- when left idle. Under /cut/ it hangs up half-way through the file.
local server = assert(require("socket").bind("127.0.0.1", 0))
print((select(2, server:getsockname())))
io.stdout:flush()
server:settimeout(60)

for client in function() return server:accept() end do
  local path = require("socket.url").unescape(client:receive():match "^GET (%S+)")
  repeat until (client:receive() or "") == ""
  if path == "/stop" then return client:close() end
  local name = path:match "[^/]*$"
  local file <close> = io.open(arg[1] .. "/" .. name, "rb")
  local body = file and file:read "a" or "not found"
  client:send(("HTTP/1.0 %s\r\nContent-Length: %d\r\n\r\n"):format(file and "200 OK" or "404 Not Found", #body))
  client:send(body, 1, path:match "^/cut/" and #body // 2 or #body)
  client:close()
end
