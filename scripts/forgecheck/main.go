// Command forgecheck compares what the tests' stand-ins were sent, and what they answered, with what the forges publish:
// GitHub's OpenAPI and GraphQL descriptions, and the types of GitLab's own client.
//
// Usage: forgecheck OPENAPI.json SCHEMA.graphql EXCHANGES
//
// A stand-in may leave fields out of an answer, but may make none up. This is a module of its own, so that hermes-git needs none of its libraries.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

// exchange is as package forgetest writes it.
type exchange struct {
	Forge, Method, URL string
	Status             int
	Body, Answer       any
}

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: forgecheck OPENAPI.json SCHEMA.graphql EXCHANGES")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(openAPIFile, schemaFile, dir string) error {
	var rest openAPI
	graph, err := loadGraphQL(schemaFile)
	if err = errors.Join(err, readJSON(openAPIFile, &rest.document)); err != nil {
		return err
	}
	checks := map[string]func(exchange, *url.URL) error{"GitHub's REST": rest.check, "GitHub's GraphQL": graph.check, "GitLab": gitLabCalls().check}
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	counts := map[string]int{}
	for _, file := range files {
		var e exchange
		if err := readJSON(file, &e); err != nil {
			return err
		}
		address, _ := url.Parse(e.URL)
		api := "GitHub's REST"
		if e.Forge == "gitlab" {
			api = "GitLab"
		} else if address.Path == "/api/graphql" {
			api = "GitHub's GraphQL"
		}
		counts[api]++
		if fault := checks[api](e, address); fault != nil {
			err = errors.Join(err, fmt.Errorf("%s %s: %w", e.Method, e.URL, fault))
		}
	}
	for api := range checks {
		fmt.Printf("%s: %d distinct exchanges\n", api, counts[api])
		if counts[api] == 0 {
			err = errors.Join(err, fmt.Errorf("no test has used %s", api))
		}
	}
	return err
}

func readJSON(file string, into any) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
