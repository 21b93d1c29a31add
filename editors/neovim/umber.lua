-- For Neovim 0.11 or later. Put these lines in init.lua, with umber-lsp on the PATH.
vim.filetype.add({ extension = { hlsl = 'hlsl', hlsli = 'hlsl', fx = 'hlsl', fxh = 'hlsl' } })
vim.lsp.config('umber', {
  cmd = { 'umber-lsp' },
  filetypes = { 'hlsl' },
  root_markers = { '.git', 'shadertoolsconfig.json' },
})
vim.lsp.enable('umber')

-- :UmberOutput shows what the shader compiles to.
vim.api.nvim_create_user_command('UmberOutput', function()
  local params = { command = 'umber.output', arguments = { vim.uri_from_bufnr(0) } }
  for _, client in ipairs(vim.lsp.get_clients({ name = 'umber', bufnr = 0 })) do
    client:request('workspace/executeCommand', params, function(failure, output)
      vim.cmd('vnew | setlocal buftype=nofile bufhidden=wipe')
      local text = failure and failure.message or output.text
      vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, '\n'))
    end)
  end
end, {})
