-- The team's objectives across the whole project: the quickfix list, and a batch that fixes every file.
local message = require("goal.message")
local server = require("goal.server")
local standing = require("goal.standing")

local M = {}

local list_title = "Goal"
local completion_ms = 1000

---Where the user was on asking for the batch that is under way.
---@type string?
local asked_at

---@return string
local function whereabouts()
  return vim.inspect({ vim.fn.win_getid(), vim.fn.bufnr(), vim.b.changedtick, vim.fn.line("."), vim.fn.mode() })
end

---@param buf integer
---@param proceed fun(status: goal.ProjectStatus)
local function with_status(buf, proceed)
  server.execute(buf, "goal.workspaceStatus", nil, proceed)
end

---The names of the team's objectives, for completion, which has to wait for them.
---@param buf integer
---@return string[]
function M.names(buf)
  local names
  require("goal.client").with_project(buf, function(client, uri)
    server.request(client, buf, "goal.workspaceStatus", { uri = uri }, function(_, status)
      names = vim.tbl_map(function(objective)
        return objective.name
      end, status and status.objectives or {})
    end)
  end)
  vim.wait(completion_ms, function()
    return names ~= nil
  end, 10)
  return vim.fn.uniq(vim.fn.sort(names or {})) --[[@as string[] ]]
end

---Checks the team's objectives on all files, and this file's personal one.
---@param buf integer
---@param names string[]
function M.check(buf, names)
  with_status(buf, function(status)
    if #status.objectives + #status.broken + #names == 0 then
      return server.execute(buf, "goal.evaluate")
    end
    server.execute(buf, "goal.checkWorkspace", { pursue = names[1] and names }, function()
      if #names == 0 and vim.tbl_get(standing.of(buf) or {}, "objectives", 1, "name") == "personal" then
        server.execute(buf, "goal.evaluate")
      end
    end)
  end)
end

---@param buf integer
---@param argument { pursue: string[]?, limit: integer?, retry: boolean? }
function M.fix(buf, argument)
  server.execute(buf, "goal.fixWorkspace", argument, function()
    asked_at = whereabouts()
  end)
end

---Stops the file's own run or, if it has none, the work on the project.
---@param buf integer
function M.stop(buf)
  local function stop_file()
    server.execute(buf, "goal.stop", nil, function(answer)
      if not answer.stopped then
        message.say("No run is working on this file.")
      end
    end)
  end
  -- The stage of a folder's buffer is that of a batch.
  if select(2, standing.of(buf)) and vim.fn.isdirectory(vim.api.nvim_buf_get_name(buf)) == 0 then
    return stop_file()
  end
  with_status(buf, function(status)
    if status.batch or status.checking then
      server.execute(buf, "goal.stopWorkspace")
    else
      stop_file()
    end
  end)
end

---Acts on the batch that is shown or is ready to review, unless the file has something to review itself.
---@param buf integer
---@param on_batch fun(buf: integer, batch: goal.Batch)
---@param on_file fun()
function M.review(buf, on_batch, on_file)
  local shown = require("goal.batch").current()
  if shown then
    return on_batch(buf, shown)
  elseif (standing.of(buf) or {}).offer then
    return on_file()
  end
  with_status(buf, function(status)
    if status.offer then
      on_batch(buf, { run = status.offer.run })
    else
      on_file()
    end
  end)
end

---@param findings goal.Finding[]
local function fill_quickfix(findings)
  local items = vim.tbl_map(function(finding)
    return {
      filename = finding.uri and vim.uri_to_fname(finding.uri),
      lnum = finding.uri and math.max(1, finding.line),
      text = message.one_line(("%s [%s]%s"):format(finding.message, finding.id, finding.stale and " (stale)" or "")),
    }
  end, findings)
  local is_ours = vim.fn.getqflist({ title = true }).title == list_title
  vim.fn.setqflist({}, is_ours and "r" or " ", { title = list_title, items = items })
  if vim.fn.getcmdwintype() == "" then
    -- The check ended by itself, so the cursor stays where the user has it.
    local win = vim.api.nvim_get_current_win()
    vim.cmd(#items > 0 and "botright copen " .. math.min(#items, 10) or "cclose")
    if vim.api.nvim_win_is_valid(win) then
      vim.api.nvim_set_current_win(win)
    end
  end
end

---@param checked goal.ProjectChecked
function M.checked(checked)
  if not checked.stopped then
    fill_quickfix(checked.findings)
  end
  local has_work = #checked.findings > 0 and not checked.stopped
  local said = vim.list_extend({ checked.message }, checked.warnings or {})
  local level = (checked.error or #said > 1) and vim.log.levels.WARN or nil
  message.say(table.concat(said, " "), level, has_work and ":cfirst or :Goal fix" or nil)
end

---Opens the result, unless the user has gone on to something else: a key that was meant for that could apply it.
---@param fixed goal.ProjectFixed
function M.fixed(fixed)
  local waited = asked_at == whereabouts()
  asked_at = nil
  local commands = {
    preview = not waited and ":Goal preview" or nil,
    set_up_model = ":Goal model",
    retry = not fixed.offered and ":Goal! fix" or nil,
    report = fixed.report.summary.left > 0 and (":Goal report %d"):format(fixed.run) or nil,
  }
  local steps = vim.iter(fixed.next):map(function(step)
    return commands[step]
  end)
  local next_steps = steps:join(" or ")
  local level = (fixed.error or fixed.report.summary.left > 0) and vim.log.levels.WARN or nil
  local function tell()
    message.say(fixed.message, level, next_steps ~= "" and next_steps or nil)
  end
  if fixed.offered and waited then
    require("goal.batch").open(require("goal.scratch").source(), { run = fixed.run }, tell)
  else
    tell()
  end
end

return M
