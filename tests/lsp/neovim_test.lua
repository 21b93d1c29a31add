-- Neovim, set up with the lines that users are given: nvim -l neovim_test.lua SERVER_FOLDER LINES
vim.env.PATH = arg[1] .. ':' .. vim.env.PATH
dofile(arg[2])

local folder = vim.fn.tempname()
vim.fn.mkdir(folder .. '/.git', 'p')
local function write(name, lines)
  vim.fn.writefile(lines, folder .. '/' .. name)
end
write('all.jobs', { '-T ps_6_0 a.hlsl -vary FOG=,1 -Fo {FOG}.dxil' })
write('h.hlsli', { 'static const float gain = 2;' })
write('a.hlsl', {
  '#include "h.hlsli"',
  'float main(float2 uv : UV) : SV_Target {',
  '#ifdef FOG',
  '    /* é😀 */ uv.x += haze;',
  '#endif',
  '    /* é😀 */ return uv.x * gain;',
  '}',
})

local function await(what, holds)
  assert(vim.wait(60000, holds, 10), 'there was no ' .. what)
end
local function line(number)
  return vim.fn.getline(number)
end

vim.cmd.edit(folder .. '/a.hlsl')
assert(vim.bo.filetype == 'hlsl')
await('diagnostic', function()
  local first = vim.diagnostic.get(0)[1]
  return first and first.message == "use of undeclared identifier 'haze' [with -D FOG=1]"
end)
local found = vim.diagnostic.get(0)[1]
assert(line(4):sub(found.col + 1, found.end_col) == 'haze')
await('colour for the inactive line', function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 3, found.col) or {})[1]
  return token and token.type == 'comment'
end)

vim.api.nvim_buf_set_text(0, 3, found.col, 3, found.end_col, { 'gain' })
await('end to the diagnostic', function()
  return #vim.diagnostic.get(0) == 0
end)

local client = vim.lsp.get_clients({ name = 'umber' })[1]
local function ask(method, text)
  vim.fn.cursor(6, line(6):find(text, 1, true))
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return client:request_sync('textDocument/' .. method, params, 60000, 0).result
end
assert(ask('completion', 'x *').items[1].label == 'x')
assert(ask('hover', 'gain').contents.value:find('static const float gain = 2', 1, true))

vim.lsp.buf.rename('level')
await('rename', function()
  return line(6) == '    /* é😀 */ return uv.x * level;'
end)
assert(line(4) == '    /* é😀 */ uv.x += level;')

vim.cmd('UmberOutput')
await('output', function()
  return vim.bo.buftype == 'nofile' and vim.fn.search('dx.op.storeOutput') > 0
end)
vim.cmd('close')

vim.lsp.buf.definition()
await('jump to the header', function()
  return line('.') == 'static const float level = 2;'
end)
client:stop()
await('end to the server', function()
  return #vim.lsp.get_clients() == 0
end)
