-- Starts `seq lsp` for .seq buffers, on Neovim 0.7 and later. It needs no set-up. To change how:
--   vim.g.seq_path = '/opt/seq/bin/seq'   names the program
--   vim.g.seq_lsp = false                 leaves the server to you
local M = {}

local windows = vim.fn.has('win32') == 1

-- coreutils has a seq too, and it usually comes first on PATH.
local function is_ours(program)
  return vim.fn.executable(program) == 1 and vim.fn.system({ program, '--version' }):match('^seq %d') ~= nil
end

local function candidates()
  if vim.g.seq_path then
    return { vim.fn.expand(vim.g.seq_path) }
  end
  local folders = vim.split(vim.env.PATH or '', windows and ';' or ':', { plain = true, trimempty = true })
  table.insert(folders, vim.env.GOBIN or ((vim.env.GOPATH or vim.fn.expand('~/go')) .. '/bin'))
  return vim.tbl_map(function(folder)
    return folder .. (windows and '/seq.exe' or '/seq')
  end, folders)
end

local found

-- Returns the path of the program, or false after saying once that there is none.
function M.program()
  if found == nil then
    found = false
    for _, program in ipairs(candidates()) do
      if is_ours(program) then
        found = program
        break
      end
    end
    if not found then
      vim.notify("seq: no program found that runs .seq files (coreutils' seq only prints numbers). Set vim.g.seq_path.", vim.log.levels.WARN)
    end
  end
  return found
end

-- The nearest folder with seq.toml; else the working folder, if it holds the file; else the file's own.
local function root_of(buffer)
  local folder = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':p:h')
  local config = vim.fn.findfile('seq.toml', vim.fn.escape(folder, ' ,') .. ';')
  if config ~= '' then
    return vim.fn.fnamemodify(config, ':p:h')
  end
  local cwd = vim.fn.getcwd()
  local inside = vim.startswith(folder, cwd .. (windows and '\\' or '/'))
  return inside and cwd ~= vim.fn.expand('~') and cwd or folder
end

local function on_attach(_, buffer)
  vim.bo[buffer].omnifunc = 'v:lua.vim.lsp.omnifunc'
  vim.bo[buffer].tagfunc = 'v:lua.vim.lsp.tagfunc'
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    return
  end
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
  local group = vim.api.nvim_create_augroup('seq-lens-' .. buffer, { clear = true })
  vim.api.nvim_create_autocmd({ 'BufEnter', 'InsertLeave', 'BufWritePost' }, { group = group, buffer = buffer, callback = refresh })
  refresh()
end

local clients = {}

-- Attaches the buffer to the server of its workspace, and starts that if need be.
function M.attach(buffer)
  if vim.g.seq_lsp == false or vim.api.nvim_buf_get_name(buffer) == '' or not M.program() then
    return
  end
  local root = root_of(buffer)
  local config = { name = 'seq', cmd = { M.program(), 'lsp' }, root_dir = root, on_attach = on_attach }
  if vim.lsp.start then
    vim.lsp.start(config, { bufnr = buffer })
    return
  end
  if not (clients[root] and vim.lsp.get_client_by_id(clients[root])) then
    clients[root] = vim.lsp.start_client(config)
  end
  vim.lsp.buf_attach_client(buffer, clients[root])
end

return M
