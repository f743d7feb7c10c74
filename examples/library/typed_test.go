package library_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/stdlib"
)

type greetArgs struct {
	Name  string `is:"required" doc:"Whom to greet."`
	Times int    `default:"1" min:"1" max:"3" doc:"How often."`
}

func greet(_ context.Context, _ *interp.Call, args greetArgs) (interp.Answer, error) {
	return interp.Gives(strings.Repeat("Hello, "+args.Name+"! ", args.Times), nil)
}

var greeter = interp.Tool{Name: "greet", Doc: "Greets people.", Actions: []interp.Action{
	interp.NewAction(greet, schema.Action{Doc: "Gives a greeting.", Effect: schema.Local, Result: schema.String}),
}}

func Example_typedTool() {
	tools, err := interp.NewToolbox(append(stdlib.Tools(), greeter)...)
	if err != nil {
		log.Fatal(err)
	}
	file, _ := ir.Parse(diag.NewSource("greet.seq", `sequence twice {
		let greeting = greet name: "Ada", times: 2
		expect greeting == "Hello, Ada! Hello, Ada! "
	}`), tools.Schemas)
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	defer pool.Close()
	result := interp.Run(context.Background(), file.Sequences[0], interp.Options{Tools: tools, Browsers: pool.ForRun(0)})
	fmt.Println(result.Status)
	// Output: passed
}
