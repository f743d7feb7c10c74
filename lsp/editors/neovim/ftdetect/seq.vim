autocmd BufRead,BufNewFile *.seq,*.SEQ setlocal filetype=seq
