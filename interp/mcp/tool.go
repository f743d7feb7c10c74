package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/policy"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
)

// tool is a declaration for the client, and what answers it.
type tool struct {
	name, doc string
	// details is what `doc` adds to the description.
	details  string
	params   schema.Params
	readOnly bool
	// own is set for a tool that is no step. Its arguments are held to its params before it is called.
	own bool
	// onlyRefuses, if set, reports whether no call could pass. Such a tool is not listed, and still says why when it is called.
	onlyRefuses func(policy.Policy) bool
	answer      func(ctx context.Context, args *value.Object) (reply, error)
}

// ownTool completes a tool that is no step. Its params are the fields of Args.
func ownTool[Args any](t tool, answer func(context.Context, Args) (reply, error)) tool {
	params, err := interp.ParamsOf[Args]()
	if err != nil {
		panic(err) // A mistake in this package's own tags.
	}
	t.own, t.params = true, params
	t.answer = func(ctx context.Context, given *value.Object) (reply, error) {
		args, err := interp.Decode[Args](given)
		if err != nil {
			return reply{}, err
		}
		return answer(ctx, args)
	}
	return t
}

func (t tool) declaration() *sdk.Tool {
	declared := &sdk.Tool{Name: t.name, Description: t.doc, InputSchema: jsonSchema(recordOf(t.params.Listed()))}
	if t.readOnly {
		declared.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	return declared
}

// call keeps a crash in one call from taking the session's browsers and unsaved sequences with it.
func (t tool) call(ctx context.Context, request *sdk.CallToolRequest) (answer reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.ToolFailed, "`%s` crashed: %v", t.name, cause)
		}
	}()
	args, err := parseArguments(request.Params.Arguments)
	if err == nil && t.own {
		err = interp.Conform(args, recordOf(t.params), t.name)
	}
	if err != nil {
		return reply{}, err
	}
	return t.answer(ctx, args)
}

func (s *server) handler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.calls.Add(1)
		defer s.calls.Done()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.lifetime, cancel)()
		if client := request.ClientInfo(); client != nil {
			s.pools.name(client.Name)
		}
		answer, err := t.call(ctx, request)
		return answer.failedWith(err).result(), nil
	}
}

func (s *server) toolNamed(name string) tool {
	if at := slices.IndexFunc(s.tools, func(t tool) bool { return t.name == name }); at >= 0 {
		return s.tools[at]
	}
	return tool{}
}

// withoutRefusers takes the tools that could only refuse out of the list.
func (s *server) withoutRefusers(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if list, isList := result.(*sdk.ListToolsResult); isList && err == nil {
			rules := s.settings().Policy
			list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(listed *sdk.Tool) bool {
				onlyRefuses := s.toolNamed(listed.Name).onlyRefuses
				return onlyRefuses != nil && onlyRefuses(rules)
			})
		}
		return result, err
	}
}

func (s *server) docTool() tool {
	const doc = "Explains a tool, an action with its parameters (input.drag), a locator, a word of .seq or an error code. " +
		"Without a name it lists them."
	return ownTool(tool{name: "doc", doc: doc, readOnly: true}, s.doc)
}

type docArgs struct {
	Name string `doc:"What to look up."`
}

func (s *server) doc(_ context.Context, args docArgs) (reply, error) {
	name := args.Name
	if name == "" {
		return say("%s", s.Manual.Index(diag.Style{})), nil
	}
	if t := s.toolNamed(name); t.own {
		return withParams(say("%s", t.doc).and("%s", t.details), t.params.Listed()), nil
	}
	var answer reply
	for _, entry := range s.Manual.Lookup(name) {
		answer = answer.and("%s", entry.Terminal(diag.Style{}))
	}
	if answer.lines == nil {
		return answer, fault.New(fault.NotFound, "the manual has no entry for `%s`%s", name, diag.DidYouMean(name, s.Manual.Names()))
	}
	return answer, nil
}

func withParams(answer reply, params schema.Params) reply {
	for _, param := range params {
		answer = answer.and("  %s (%v): %s", param.Name, param.Type, param.Doc)
	}
	return answer
}
