-- `goal-lsp doctor`, which tries settings without a server.
local M = {}

---@class goal.Diagnosis
---@field name string
---@field status "ok"|"warn"|"fail"
---@field detail string
---@field mend string

---@param binary string
---@param settings? table<string, any>
---@param ... string Further arguments.
---@return string[]
function M.command(binary, settings, ...)
  return { binary, "doctor", "--json", "--editor-settings", settings and vim.json.encode(settings) or "", ... }
end

---What the command found. If it printed no result, that is the one finding.
---@param result vim.SystemCompleted
---@return goal.Diagnosis[]
function M.checks(result)
  local readable, answer = pcall(vim.json.decode, result.stdout)
  if readable then
    return answer.checks
  end
  local detail = ("it exited with %d: %s"):format(result.code, vim.trim(result.stderr or ""))
  return { { name = "doctor", status = "fail", detail = detail, mend = "" } }
end

return M
