-- Loaded into the Neovim under test. It stands in for a picker plugin, and records what the user would be told.
local spy = { notices = {}, events = {} }
package.loaded.spy = spy

-- The search for it would slow the opening of every Python file.
vim.g.loaded_python3_provider = 0

function vim.notify(text)
  table.insert(spy.notices, text)
end

function vim.ui.input(options, answer)
  spy.prompt = { text = options.prompt, default = options.default, answer = answer }
end

function vim.ui.select(items, options, answer)
  local labels = vim.tbl_map(options.format_item or tostring, items)
  spy.prompt = {
    text = options.prompt,
    labels = labels,
    answer = function(wanted)
      for n, label in ipairs(labels) do
        if wanted and label:find(wanted, 1, true) then
          return answer(items[n], n)
        end
      end
      assert(not wanted, "no such choice among " .. vim.inspect(labels))
      answer(nil)
    end,
  }
end

vim.api.nvim_create_autocmd("User", {
  pattern = "Goal*",
  callback = function(event)
    spy.events[event.match] = vim.list_extend(spy.events[event.match] or {}, { event.data })
  end,
})
