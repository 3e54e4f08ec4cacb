-- Lets a plugin manager install the whole repository. The plugin itself is in nvim-plugin/.
local plugin = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h") .. "/nvim-plugin"
vim.opt.runtimepath:append(plugin)
dofile(plugin .. "/plugin/goal.lua")
