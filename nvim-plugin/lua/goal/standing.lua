-- The latest word on each buffer, kept so that the statusline and completion never wait.
local M = {}

---@class goal.Standing
---@field client integer
---@field status? goal.Status
---@field stage? string Where a live run is.
---@field asked integer Counts requests, since their answers may overtake each other.

---@type table<integer, goal.Standing>
local buffers = {}

---@param client integer
---@param buf integer
---@return goal.Standing
local function entry(client, buf)
  if not buffers[buf] or buffers[buf].client ~= client then
    buffers[buf] = { client = client, asked = 0 }
    vim.api.nvim_create_autocmd("BufUnload", {
      buffer = buf,
      once = true,
      callback = function()
        buffers[buf] = nil
      end,
    })
  end
  return buffers[buf]
end

---@param buf integer
local function changed(buf)
  vim.api.nvim_exec_autocmds("User", { pattern = "GoalChanged", modeline = false, data = { buf = buf } })
  vim.cmd("redrawstatus!")
end

---@param client vim.lsp.Client
---@param buf integer
function M.refresh(client, buf)
  local standing = entry(client.id, buf)
  local asked = standing.asked + 1
  standing.asked = asked
  require("goal.server").request(client, buf, "goal.status", nil, function(_, status)
    if asked == standing.asked then
      standing.status = status
      changed(buf)
    end
  end)
end

---@param client integer
---@param buf integer
---@param stage? string
function M.set_stage(client, buf, stage)
  entry(client, buf).stage = stage
  changed(buf)
end

---@param client integer
function M.forget(client)
  for buf, standing in pairs(buffers) do
    if standing.client == client then
      buffers[buf] = nil
      changed(buf)
    end
  end
end

---@param buf integer
---@return goal.Status? status
---@return string? stage
function M.of(buf)
  local standing = buffers[buf] or {}
  return standing.status, standing.stage
end

---@param buf integer
---@return string
function M.brief(buf)
  local status, stage = M.of(buf)
  if stage then
    return "Goal " .. stage
  elseif not status or #status.objectives == 0 then
    return ""
  end
  local met, total, stale = 0, 0, false
  for _, objective in ipairs(status.objectives) do
    total = total + #objective.criteria
  end
  for _, verdict in ipairs(status.verdicts) do
    met, stale = met + (verdict.verdict == "met" and 1 or 0), stale or verdict.stale == true
  end
  local tally = #status.verdicts == 0 and "not evaluated" or ("%d of %d met"):format(met, total)
  return "Goal " .. tally .. (stale and " (stale)" or "") .. (status.offer and " · offer" or "")
end

return M
