if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal indentexpr=SeqIndent(v:lnum) indentkeys=0},0],0),o,O,!^F
let b:undo_indent = 'setlocal indentexpr< indentkeys<'

function! SeqIndent(line) abort
  let above = prevnonblank(a:line - 1)
  let opens = getline(above) =~# '[{[(]\s*\(#.*\)\=$'
  let closes = getline(a:line) =~# '^\s*[}\])]'
  return max([indent(above) + (opens - closes) * shiftwidth(), 0])
endfunction
