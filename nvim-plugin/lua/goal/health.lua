local config = require("goal.config")
local doctor = require("goal.doctor")

local M = {}

local doctor_timeout_ms = 60000

---@param binary string
local function show_doctor(binary)
  vim.health.start("goal-lsp doctor")
  local result = vim.system(doctor.command(binary, config.settings()), { text = true }):wait(doctor_timeout_ms)
  for _, check in ipairs(doctor.checks(result)) do
    local line = check.name .. ": " .. check.detail
    if check.status == "ok" then
      vim.health.ok(line)
    else
      vim.health[check.status == "warn" and "warn" or "error"](line, check.mend ~= "" and check.mend or nil)
    end
  end
end

function M.check()
  vim.health.start("Plugin")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("the plugin needs Neovim 0.11 or later")
  end
  local mistake = config.mistake()
  if mistake then
    return vim.health.error(mistake)
  end
  local binary, problem = config.binary()
  if not binary then
    return vim.health.error(problem --[[@as string]])
  end
  vim.health.ok("server: " .. binary)
  if next(config.choice() or {}) then
    vim.health.ok(("the choice of :Goal model, in %s, overrides vim.g.goal"):format(config.choice_file()))
  end
  local failure = require("goal.client").failure
  if failure then
    vim.health.error("the server did not start: " .. failure, "Mend that, then run :Goal restart")
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "goal" })) do
    vim.health.ok(("version %s is serving %s"):format(client.server_info.version, client.root_dir or "loose files"))
  end
  show_doctor(binary)
end

return M
