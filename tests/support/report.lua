-- A busted reporter: a line a file, every failure and skip, and the totals.
return function()
  local busted = require "busted"
  local handler = require "busted.outputHandlers.base"()
  local started, before

  busted.subscribe({ "file", "start" }, function()
    started, before = busted.monotime(), handler.successesCount
    return nil, true
  end)
  busted.subscribe({ "file", "end" }, function(file)
    print(("%4d ok %6.1f s  %s"):format(handler.successesCount - before, busted.monotime() - started,
      file.name:match "tests/.*" or file.name))
    io.stdout:flush()
    return nil, true
  end)
  busted.subscribe({ "suite", "end" }, function()
    require("vela.base.failures").take() -- specs make unconverged fits on purpose
    for label, results in pairs { SKIPPED = handler.pendings, FAILED = handler.failures, ERROR = handler.errors } do
      for _, result in ipairs(results) do
        print(label .. " " .. result.name .. (result.message and "\n  " .. result.message or ""))
      end
    end
    print(("%d passed, %d failed, %d skipped"):format(handler.successesCount,
      handler.failuresCount + handler.errorsCount, handler.pendingsCount))
    return nil, true
  end)
  return handler
end
