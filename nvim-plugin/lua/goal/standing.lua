-- The latest word on each buffer, kept so that the statusline and completion never wait.
local M = {}

---@class goal.Standing
---@field client integer
---@field status? goal.Status
---@field asked integer Counts requests, since their answers may overtake each other.

---@type table<integer, goal.Standing>
local buffers = {}

---Where each live run is, by its file's path or, for a batch, its root's.
---A run outlasts the unloading of its buffer, as by :edit.
---@type table<string, { client: integer, text: string }>
local stages = {}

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
---@param uri string
---@param buf? integer
---@param stage? string
function M.set_stage(client, uri, buf, stage)
  stages[vim.uri_to_fname(uri)] = stage and { client = client, text = stage }
  if buf then
    changed(buf)
  end
end

---@param client integer
function M.forget(client)
  for path, stage in pairs(stages) do
    stages[path] = stage.client ~= client and stage or nil
  end
  for buf, standing in pairs(buffers) do
    if standing.client == client then
      buffers[buf] = nil
      changed(buf)
    end
  end
end

---@return boolean
function M.any_running()
  return next(stages) ~= nil
end

---@param buf integer
---@return goal.Status? status
---@return string? stage
function M.of(buf)
  local stage = next(stages) and vim.api.nvim_buf_is_valid(buf) and stages[vim.uri_to_fname(vim.uri_from_bufnr(buf))]
  return (buffers[buf] or {}).status, stage and stage.text or nil
end

---@param buf integer
---@return string
function M.brief(buf)
  local status, stage = M.of(buf)
  if stage then
    return "Goal " .. stage
  elseif not status then
    return ""
  end
  local parts = {}
  parts[#parts + 1] = #status.objectives > 0 and status.tally or nil
  parts[#parts + 1] = status.offer and "ready to review"
  parts[#parts + 1] = status.broken[1] and vim.fs.basename(status.broken[1].path) .. " is broken"
  return parts[1] and "Goal " .. table.concat(parts, " · ") or ""
end

return M
