# selene's standard library for Neovim: LuaJIT, and the `vim` global.
base: lua51
lua_versions: [luajit]
globals:
  vim:
    any: true
