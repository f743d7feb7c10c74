package diag

import (
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type object = map[string]any

// WriteSARIF writes a SARIF 2.1.0 log. The explanations describe the rules that its results cite.
func WriteSARIF(w io.Writer, list []Diagnostic, version string, explanations []Explanation) error {
	var codes []Code
	rules, results := []object{}, []object{}
	for _, d := range list {
		if !slices.Contains(codes, d.Code) {
			codes = append(codes, d.Code)
			rules = append(rules, sarifRule(d.Code, explanations))
		}
		results = append(results, sarifResult(d, slices.Index(codes, d.Code)))
	}
	return writeDocument(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "seq", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func sarifRule(code Code, explanations []Explanation) object {
	rule := object{"id": code}
	for _, e := range explanations {
		if e.Code == code {
			rule["shortDescription"] = sarifMessage(e.Title)
			rule["fullDescription"] = sarifMessage(e.Text)
			rule["help"] = sarifMessage(e.Text)
			rule["defaultConfiguration"] = object{"level": e.Severity}
		}
	}
	return rule
}

func sarifResult(d Diagnostic, rule int) object {
	result := object{
		"ruleId": d.Code, "ruleIndex": rule, "level": d.Severity,
		"message":   sarifMessage(d.withAdvice()),
		"locations": []object{{"physicalLocation": sarifPlace(d.Source, d.Span)}},
	}
	var others []object
	for i, related := range d.Related {
		others = append(others, object{
			"id": i + 1, "message": sarifMessage(related.Message),
			"physicalLocation": sarifPlace(cmp.Or(related.Source, d.Source), related.Span),
		})
	}
	if others != nil {
		result["relatedLocations"] = others
	}
	if d.Fix != nil && len(d.Fix.Edits) > 0 && !d.revealsSecret() {
		result["fixes"] = []object{sarifFix(d.Source, d.Fix)}
	}
	return result
}

func sarifFix(source *Source, fix *Fix) object {
	var replacements []object
	for _, edit := range fix.Edits {
		replacements = append(replacements, object{"deletedRegion": sarifRegion(source, edit.Span),
			"insertedContent": object{"text": edit.Text}})
	}
	return object{
		"description":     sarifMessage(fix.Title),
		"artifactChanges": []object{{"artifactLocation": sarifArtifact(source), "replacements": replacements}},
	}
}

func sarifPlace(source *Source, span Span) object {
	return object{"artifactLocation": sarifArtifact(source), "region": sarifRegion(source, span)}
}

func sarifRegion(source *Source, span Span) object {
	at := rangeOf(source, span)
	return object{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn}
}

func sarifArtifact(source *Source) object {
	address := url.URL{Path: RepositoryPath(source.Path)}
	if filepath.IsAbs(address.Path) {
		address.Scheme = "file"
		address.Path = "/" + strings.TrimPrefix(address.Path, "/")
	}
	return object{"uri": address.String()}
}

// sarifBraces doubles braces, since in SARIF a single one marks a placeholder.
var sarifBraces = strings.NewReplacer("{", "{{", "}", "}}")

func sarifMessage(text string) object { return object{"text": sarifBraces.Replace(text)} }
