package render

import (
	"cmp"
	"io"
	"net/url"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID          string    `json:"id"`
		Description sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		RuleIndex    int                `json:"ruleIndex"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
		Properties   sarifProperties    `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind string `json:"kind"`
	}
	sarifProperties struct {
		Category scan.Category `json:"category"`
		Commit   string        `json:"commit,omitempty"`
	}
)

// SARIF writes a scan as SARIF 2.1.0. Known findings are suppressed results.
func SARIF(w io.Writer, report porcelain.ScanReport, version string) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	*driver = sarifDriver{Name: "hermes-git", Version: version, Rules: []sarifRule{}}
	for _, finding := range report.Findings {
		index := slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == finding.Rule })
		if index < 0 {
			index, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRule{finding.Rule, sarifText{"Looks like " + finding.Summary}})
		}
		var location sarifLocation
		location.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(finding.Path, "COMMIT_EDITMSG")}).String()
		subject := "This"
		if finding.Member == "" {
			location.Physical.Region.StartLine = finding.Line
		} else {
			subject = "Something in the member " + Name(finding.Member)
		}
		result := sarifResult{
			RuleID: finding.Rule, RuleIndex: index, Level: "warning", Message: sarifText{subject + " looks like " + finding.Summary + "."},
			Locations: []sarifLocation{location}, Properties: sarifProperties{finding.Category, finding.Commit},
		}
		if finding.Category == scan.Secret || finding.Category == scan.SecretFile {
			result.Level = "error"
		}
		if finding.Allowed {
			result.Suppressions = []sarifSuppression{{"external"}}
		}
		run.Results = append(run.Results, result)
	}
	return JSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
