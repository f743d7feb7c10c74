package reader

import "seq/lang/ir"

// isInMemory reports whether the files of an upload are given by their contents.
func (r *pageReader) isInMemory(files value) bool {
	_, isObject := r.shape(arg(r.itemsOf(files), 0)).(*object)
	return isObject
}

func (r *pageReader) uploadFromMemory(target ir.Expr, files []value) value {
	all := r.newArray()
	for _, given := range files {
		fields, file := r.options(given), r.newObject()
		only(fields, "name", "mimeType", "buffer")
		file.put("name", r.at(fields, "name"))
		file.put("type", r.at(fields, "mimeType"))
		r.putContents(file, r.at(fields, "buffer"))
		all.items = append(all.items, file)
	}
	return r.invoke(r.loader.ownFunction("uploadFromMemory"), undefined{}, []value{target, all})
}

// putContents gives a file the text that a Buffer is made from, or else its bytes.
func (r *pageReader) putContents(file *object, buffer value) {
	code, isMadeHere := buffer.(*ir.NodeJS)
	switch from := r.fact(r.origin(buffer)).bufferOf; {
	case from != nil && (isMadeHere || isLiteral(from)):
		file.put("text", from)
	case isMadeHere:
		file.put("base64", r.library.nodeScript("(await ", code, `).toString("base64")`))
	default:
		file.put("base64", r.library.nodeScript("Buffer.from(", buffer, `).toString("base64")`))
	}
}
