local M = {}

-- Only a failing test waits this long.
local patience_ms = 60000

function M.equal(got, wanted)
  if not vim.deep_equal(got, wanted) then
    error(("wanted %s\ngot %s"):format(vim.inspect(wanted), vim.inspect(got)), 2)
  end
end

function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(("wanted %q in:\n%s"):format(part, text), 2)
  end
end

---Polls until the probe gives a value, and returns it.
function M.eventually(what, probe)
  local deadline = vim.uv.hrtime() + patience_ms * 1e6
  while vim.uv.hrtime() < deadline do
    local value = probe()
    if value then
      return value
    end
    vim.wait(15)
  end
  error("gave up waiting for " .. what, 2)
end

---Polls until the probe's text holds the part, and returns that text.
function M.shows(probe, part)
  return M.eventually(("%q"):format(part), function()
    local text = probe()
    return text:find(part, 1, true) and text
  end)
end

return M
