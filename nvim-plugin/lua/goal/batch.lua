-- A batch's result, as a list of diffs from which files can be left out.
local message = require("goal.message")
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

---The batch on show, with the files that are kept of it.
---@type goal.Batch?
local shown

local function close()
  scratch.close_named("preview")
end

---The batch in the current window, if that is its preview.
---@return goal.Batch?
function M.current()
  return vim.b.goal_batch and shown
end

---The list stays until the change has landed, so that another choice of files can be tried.
---@param source integer
---@param batch goal.Batch
function M.apply(source, batch)
  server.execute(source, "goal.applyWorkspace", batch)
end

---@param source integer
---@param batch goal.Batch
function M.discard(source, batch)
  server.execute(source, "goal.discardWorkspace", { run = batch.run }, function()
    close()
    message.say("Discarded.")
  end)
end

---@param delivered goal.Delivered
function M.delivered(delivered)
  local list = scratch.named("preview")
  if delivered.applied and list and vim.b[list].goal_batch == delivered.run then
    close()
  end
  local unsaved = vim.iter(delivered.files):any(function(file)
    return file.change ~= "deleted" and vim.bo[vim.uri_to_bufnr(file.uri)].modified
  end)
  -- By then the tab page has closed, which would wipe the message.
  vim.schedule(function()
    message.say(delivered.message, not delivered.applied and vim.log.levels.WARN or nil, unsaved and ":wall" or nil)
  end)
end

---@param source integer
---@param preview goal.Preview
local function show(source, preview)
  local batch = { run = preview.run }
  shown = batch
  local title = table.concat({
    ("%%#GoalTitle# Run %d: %s"):format(preview.run, message.count(#preview.files, "file")),
    "  %#GoalDim#a apply  x leave out  D discard  <Tab> next  q close%<",
  })
  local function equip(buf)
    vim.b[buf].goal_batch = preview.run
    scratch.map(buf, "q", "Close", close)
    scratch.map(buf, "a", "Apply all but the files that are left out", function()
      M.apply(source, batch)
    end)
    scratch.map(buf, "D", "Discard", function()
      M.discard(source, batch)
    end)
  end
  require("goal.diffs").open(source, preview.files, title, equip, function(kept)
    batch.files = #kept < #preview.files and kept or nil
  end)
end

---@param source integer
---@param batch { run: integer? }
---@param opened? fun()
function M.open(source, batch, opened)
  server.execute(source, "goal.previewWorkspace", { run = batch.run }, function(preview)
    if #preview.files == 0 then
      return message.say("The files have this change already.")
    end
    close()
    -- By then the windows of an earlier preview have gone.
    vim.schedule(function()
      show(source, preview)
      if opened then
        opened()
      end
    end)
  end)
end

return M
