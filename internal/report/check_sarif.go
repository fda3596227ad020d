package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/usertext"
)

// These are the parts of SARIF 2.1.0 that a Check fills in.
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
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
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
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		Rule         string            `json:"ruleId"`
		Level        Severity          `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// sarif has a result for each line that has to be edited.
func (r *Check) sarif() sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	driver := sarifDriver{Name: "olmspec", Version: Version(), Rules: []sarifRule{}}
	for _, c := range r.Causes {
		if rule := (sarifRule{c.Kind, sarifText{c.Meaning}}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		for _, one := range c.byPlace() {
			run.Results = append(run.Results, c.sarifResult(one))
		}
	}
	invocation := sarifInvocation{Successful: r.Error == ""}
	if r.Error != "" {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage(r.Error)})
	}
	for _, line := range r.Unchecked {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage("Not checked: " + line)})
	}
	run.Tool.Driver, run.Invocations = driver, []sarifInvocation{invocation}
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func (c Cause) sarifResult(one Case) sarifResult {
	file := render.InWorkspace(one.File)
	text := strings.TrimPrefix(c.Package+": ", ": ") + one.Explanation + "\n" + c.Scope
	if one.Fix != "" {
		text += "\n\n" + fixHeading + "\n" + one.Fix
	}
	result := sarifResult{
		Rule: c.Kind, Level: one.Severity, Message: sarifMessage(text),
		Fingerprints: map[string]string{"cause/v1": fmt.Sprintf("%x", sha256.Sum256([]byte(c.ID+"\n"+file)))},
	}
	if one.File != "" {
		uri := url.URL{Path: file}
		if filepath.IsAbs(filepath.FromSlash(file)) {
			uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(file, "/")
		}
		var location sarifLocation
		location.Physical.Artifact.URI, location.Physical.Region.Line = uri.String(), max(one.Line, 1)
		result.Locations = []sarifLocation{location}
	}
	return result
}

// sarifMessage breaks up "](", which would make a link of a user's text.
func sarifMessage(text string) sarifText {
	return sarifText{strings.ReplaceAll(usertext.PrintableLines(text), "](", "] (")}
}
