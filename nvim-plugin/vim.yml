# selene's standard library for Neovim: Lua 5.1, and the `vim` global.
base: lua51
globals:
  vim:
    any: true
