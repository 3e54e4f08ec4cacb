-- A scripted OpenAI-compatible model on loopback. The generator's calls wait for the test; the others answer at once.
local expect = require("support.expect")

local Model = {}
Model.__index = Model

local function respond(socket, content_type, body)
  local head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
  socket:write(head:format(content_type, #body) .. body)
end

local function complete(socket, text)
  local chunk = { choices = { { index = 0, delta = { content = text }, finish_reason = "stop" } } }
  respond(socket, "text/event-stream", "data: " .. vim.json.encode(chunk) .. "\n\ndata: [DONE]\n\n")
end

---Finds every criterion met by a file that has the right base case.
local function judgement(prompt)
  local verdicts, seen = {}, {}
  for id in prompt:gmatch("personal/[%w-]+") do
    if not seen[id] then
      seen[id] = true
      local verdict = prompt:find("return 1", 1, true) and "met" or "unmet"
      verdicts[#verdicts + 1] = { id = id, reason = "the base case decides", quote = "return 0", verdict = verdict }
    end
  end
  return vim.json.encode({ verdicts = verdicts })
end

---While `refusal` holds an HTTP status, every request gets it.
function Model:serve(socket, head, body)
  if self.refusal then
    local refusal = "HTTP/1.1 %s\r\nConnection: close\r\nRetry-After-Ms: 1\r\nContent-Length: 0\r\n\r\n"
    return socket:write(refusal:format(self.refusal))
  end
  if not head:match("^POST %S*/chat/completions") then
    return respond(socket, "application/json", vim.json.encode({ data = { { id = "scripted" }, { id = "mine" } } }))
  end
  local request = vim.json.decode(body)
  local system, prompt = request.messages[1].content, request.messages[#request.messages].content
  if vim.startswith(system, "You edit") then
    table.insert(self.calls, { socket = socket, prompt = prompt, model = request.model })
  elseif system:find("judge", 1, true) then
    complete(socket, judgement(prompt))
  else
    complete(socket, "Look at the base case.")
  end
end

function Model.start()
  local self = setmetatable({ calls = {}, listener = vim.uv.new_tcp() }, Model)
  assert(self.listener:bind("127.0.0.1", 0))
  self.listener:listen(16, function()
    local socket, received = vim.uv.new_tcp(), ""
    self.listener:accept(socket)
    socket:read_start(function(_, data)
      if not data then
        return socket:close()
      end
      received = received .. data
      local head, body = received:match("^(.-)\r\n\r\n(.*)$")
      if head and #body == tonumber(head:match("Content%-Length: (%d+)") or 0) then
        self:serve(socket, head, body)
      end
    end)
  end)
  self.address = "127.0.0.1:" .. self.listener:getsockname().port
  return self
end

---Waits for the generator's next call, and leaves it unanswered.
function Model:asked()
  return expect.eventually("a call to the generator", function()
    self.calls = vim.tbl_filter(function(call)
      return not call.socket:is_closing()
    end, self.calls)
    return self.calls[1]
  end)
end

---Waits for the server to hang up on every call that is unanswered.
function Model:await_idle()
  expect.eventually("the calls to end", function()
    return vim.iter(self.calls):all(function(call)
      return call.socket:is_closing()
    end)
  end)
end

---Answers the generator's next call, and returns that call.
function Model:reply(text)
  local call = self:asked()
  table.remove(self.calls, 1)
  complete(call.socket, text)
  return call
end

---Replies with a whole file.
function Model:write(file)
  return self:reply("```\n" .. file .. "```\n")
end

function Model:close()
  if not self.listener:is_closing() then
    self.listener:close()
  end
end

return Model
