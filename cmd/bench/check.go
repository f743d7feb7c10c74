//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// round is eight steps, each in both notations. A file holds six rounds, and so has 50 lines.
// The @ stands for a number, so that the files differ in their selectors and texts.
var round = [][2]string{
	{`goto "/shop/@"`, `await page.goto('/shop/@');`},
	{`fill label("Search"), "lamp @"`, `await page.getByLabel('Search').fill('lamp @');`},
	{`press "Enter"`, `await page.keyboard.press('Enter');`},
	{`click row("Lamp @").button("Add")`, `await page.getByRole('row', { name: 'Lamp @' }).getByRole('button', { name: 'Add' }).click();`},
	{`expect "#cart-@ > .line" is visible`, `await expect(page.locator('#cart-@ > .line')).toBeVisible();`},
	{`let total@ = text of testid("total")`, `const total@ = await page.getByTestId('total').innerText();`},
	{`click "a[href='/pay/@']"`, `await page.locator("a[href='/pay/@']").click();`},
	{`expect text of "#due" == "Due: {{total@}}"`, "await expect(page.locator('#due')).toHaveText(`Due: ${total@}`);"},
}

const roundsInFile = 6

const tsconfig = `{"compilerOptions": {"strict": true, "skipLibCheck": true, "module": "nodenext", "target": "es2022"}}`

func (b *bench) checkWorkloads() []workload {
	var workloads []workload
	for i, files := range []int{1, 1000, 10_000} {
		workloads = append(workloads, workload{[]string{"one", "thousand", "ten-thousand"}[i], func() error { return b.check(files) }})
	}
	return workloads
}

func stepsOf(file, notation int) string {
	return repeat(roundsInFile*len(round), func(i int) string {
		return "  " + strings.ReplaceAll(round[i%len(round)][notation], "@", strconv.Itoa(file*roundsInFile+i/len(round))) + "\n"
	})
}

func checkProjects(files int) (sequences, specs map[string]string) {
	sequences, specs = map[string]string{}, map[string]string{"tsconfig.json": tsconfig}
	for i := range files {
		path := fmt.Sprintf("area%d/order%d", i/100, i)
		sequences[path+".seq"] = fmt.Sprintf("sequence order%d {\n%s}\n", i, stepsOf(i, 0))
		specs[path+".spec.ts"] = fmt.Sprintf("%stest('order%d', async ({ page }) => {\n%s});\n", specImport, i, stepsOf(i, 1))
	}
	return sequences, specs
}

func (b *bench) check(files int) error {
	sequences, specs := checkProjects(files)
	ours, err := b.project(sequences)
	if err != nil {
		return err
	}
	theirs, err := b.project(specs)
	if err != nil {
		return err
	}
	medians, err := b.race(in(ours, b.seq, "check", "--deny-warnings"), in(theirs, filepath.Join(b.modules, ".bin", "tsc"), "--noEmit"))
	if err != nil {
		return err
	}
	seq, tsc := medians[0], medians[1]
	fmt.Printf("seq %d ms (%d ms of CPU, %d MB), tsc %d ms (%d ms of CPU, %d MB): %.1f times as fast\n",
		seq.ms(), seq.cpu.Milliseconds(), seq.peakMB, tsc.ms(), tsc.cpu.Milliseconds(), tsc.peakMB, seq.against(tsc))
	return nil
}
