package reader

import (
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
)

func (r *evaluator) class(node *ast.ClassLiteral) *class {
	c := &class{methods: r.newObject(), statics: r.newObject(), scope: r.scope.child()}
	if node.SuperClass != nil {
		c.parent = r.eval(node.SuperClass)
	}
	outer := r.scope
	r.scope = c.scope
	if node.Name != nil {
		c.name = outer.module.script.Name(node.Name)
		r.introduce(node.Name, c)
	}
	r.scope = c.scope.child()
	r.scope.this = c
	for _, element := range node.Body {
		r.classElement(c, element)
	}
	r.scope = outer
	return c
}

func (r *evaluator) classElement(c *class, element ast.ClassElement) {
	switch element := element.(type) {
	case *ast.MethodDefinition:
		f := r.function(element.Body)
		f.name, f.home, f.getter = r.key(element.Key), c, element.Kind == ast.PropertyKindGet
		f.declaration = element
		script.EachChangedField(element.Body, func(owner ast.Expression, name string) {
			if _, own := owner.(*ast.ThisExpression); own && f.name != "constructor" {
				c.changing = append(c.changing, name)
			}
		})
		if element.Kind == ast.PropertyKindSet {
			return
		}
		if element.Static {
			c.statics.put(f.name, f)
		} else {
			c.methods.put(f.name, f)
		}
	case *ast.FieldDefinition:
		if !element.Static {
			c.fields = append(c.fields, element)
		} else if element.Initializer != nil {
			r.setMember(c, r.key(element.Key), r.part(element.Initializer))
		}
	case *ast.ClassStaticBlock:
		r.flow.statements(element.Block.List, falls)
	}
}

// property looks a name up on an object and its classes, and runs a getter for this.
func (r *evaluator) property(this value, o *object, name string) value {
	if b := o.variables[name]; b != nil {
		r.events.replayFor(b)
		return b.value
	}
	v, found := o.get(name)
	var next value
	if o.class != nil {
		next = o.class
	}
	for !found && next != nil {
		c, ok := next.(*class)
		if !ok {
			r.usable(next)
			cannot("`%s` comes from a class that import cannot read", name)
		}
		v, found = c.methods.get(name)
		next = c.parent
	}
	if f, ok := v.(*function); ok && f.getter {
		return r.definitions.namedResult(f, this, nil)
	}
	return r.upToDate(v)
}

func (r *evaluator) static(c *class, name string) value {
	if _, own := c.statics.get(name); !own {
		if parent, ok := c.parent.(*class); ok {
			return r.static(parent, name)
		}
	}
	return r.property(c, c.statics, name)
}

func (r *evaluator) construct(callee value, args []value) value {
	r.usable(callee)
	this := r.newObject()
	switch callee := callee.(type) {
	case *class:
		this.class, this.fromData = callee, slices.ContainsFunc(args, r.isData)
		r.initialise(callee, this, args)
		return this
	case *function:
		this.class = &class{name: callee.name, methods: r.newObject()}
		r.enter(callee, this, true, func() { r.bindParams(callee, args, r.pass) })
		return this
	case host:
		return r.library.callHost(host{path: "new " + callee.path, of: callee.of}, args)
	}
	return cannot("import cannot tell what `new` makes here")
}

func (r *evaluator) initialise(c *class, this *object, args []value) {
	constructor, own := c.methods.get("constructor")
	if c.parent == nil || !own {
		r.initialiseBase(c, this, args)
	}
	if f, ok := constructor.(*function); ok {
		r.enter(f, this, true, func() { r.bindParams(f, args, r.pass) })
	}
}

// initialiseBase does what super(…) does: the parent's part, then the fields.
func (r *evaluator) initialiseBase(c *class, this *object, args []value) {
	if parent, ok := c.parent.(*class); ok {
		r.initialise(parent, this, args)
	} else if c.parent != nil {
		r.usable(c.parent)
		cannot("%s extends a class that import cannot read", c.name)
	}
	outer, call := r.scope, r.call
	r.scope, r.call = c.scope.child(), &activation{outer: call, function: &function{}, constructs: true}
	r.scope.this = this
	for _, field := range c.fields {
		if field.Initializer != nil {
			r.setMember(this, r.key(field.Key), r.part(field.Initializer))
		}
	}
	r.scope, r.call = outer, call
}
