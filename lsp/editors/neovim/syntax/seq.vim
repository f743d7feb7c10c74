if exists('b:current_syntax')
  finish
endif

syntax include @seqJavaScript syntax/javascript.vim
unlet! b:current_syntax
syntax iskeyword @,48-57,192-255,_,-,$
syntax sync fromstart

" A statement's first word is a verb, unless a later rule knows it better.
syntax match seqVerb /\%(^\s*\|\%([{}]\)\@1<=\s\+\)\zs\K\k*\%(\.\K\k*\)\=\>\%(\s*[:(]\|`\)\@!/
syntax match seqKeyword /\%(^\s*\|\%([{}]\)\@1<=\s\+\)\zs\%(expect\|run\|return\|let\|if\|else\s\+if\|else\|forEach\|while\|break\|continue\|try\|catch\|on\|teardown\|wait\s\+until\)\>[.:]\@!/
syntax match seqDeclaration /^\s*\zs\%(sequence\|helper\|description\|outcome\|start\|tags\|timeout\|retries\|lock\|fails\|param\|secret\|examples\|browser\|given\|socket\|meta\)\>[.:]\@!/
syntax match seqKeyword /\%(^\s*let\s\+\k\+\s*=\s*\)\@80<=run\ze\s\+[[:keyword:]"']/
syntax match seqLoopWord /\%(^\s*\%(forEach\|while\)\s.*\s\)\@200<=\%(in\|where\|max\)\ze\s/
syntax match seqLoopWord /\<for\ze\s\+\k\+\s\+in\>/
syntax match seqLoopWord /\%(\<for\s\+\k\+\s\+\)\@80<=in\>\|\%(\<for\s\+\k\+\s\+in\s.*\s\)\@200<=where\ze\s/
syntax match seqKey /\<\K\k*\ze:/
syntax match seqBuiltin /\<\K\k*\ze\%((\|\s\+of\>\)/
syntax match seqOperator /\.\@1<!\<\%(and\|or\|not\|is\|of\|contains\|matches\)\>:\@!/
syntax match seqConstant /\.\@1<!\<\%(true\|false\|null\)\>/
syntax match seqNumber /\<-\=\d\+\%(\.\d\+\)\=\%([eE][-+]\=\d\+\)\=\%(ms\|s\|m\|h\)\=\>/
syntax match seqComment /#.*/ contains=@Spell
syntax match seqRegex +\%([([,:=]\s*\|\<matches\s\+\)\@20<=/\%(\\.\|\[\%(\\.\|[^]\\]\)*\]\|[^/\\[]\)\+/\a*+

syntax match seqEscape /\\\%([ntr\\"'{]\|u{\x\+}\)/ contained
syntax region seqString start=/"/ end=/"\|$/ contains=seqEscape,seqHole
syntax region seqString start=/'/ end=/'\|$/ contains=seqEscape,seqHole
syntax region seqString start=/"""/ end=/""""\@!/ contains=seqEscape,seqHole
syntax region seqScript matchgroup=seqFence start=/\<\%(js\|node\)`/ end=/`/ keepend contains=@seqJavaScript,seqHole
syntax region seqScript matchgroup=seqFence start=/\<\%(js\|node\)\z(`````\|```\)/ end=/\z1`\@!/ keepend contains=@seqJavaScript,seqHole
syntax region seqHole matchgroup=seqFence start=/{{{\@!/ end=/}}/ oneline contained contains=seqString,seqNumber,seqBuiltin,seqOperator,seqConstant

highlight default link seqVerb Function
highlight default link seqKeyword Statement
highlight default link seqLoopWord Statement
highlight default link seqDeclaration Type
highlight default link seqKey Label
highlight default link seqBuiltin Function
highlight default link seqOperator Operator
highlight default link seqConstant Boolean
highlight default link seqNumber Number
highlight default link seqComment Comment
highlight default link seqRegex String
highlight default link seqString String
highlight default link seqEscape SpecialChar
highlight default link seqFence Special

let b:current_syntax = 'seq'
