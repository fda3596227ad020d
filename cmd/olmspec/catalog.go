package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/internal/command"
)

func catalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "catalog", Short: "Turn a catalog into images, or print it",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(catalogBuildCommand(), catalogRenderCommand())
	return cmd
}

const overlayHelp = "Each OVERLAY, the PLACE of a bundle folder or a catalog fragment, is laid over the catalog."

func catalogRenderCommand() *cobra.Command {
	var input catalogInput
	cmd := &cobra.Command{
		Use:   "render CATALOG [OVERLAY...]",
		Args:  cobra.MinimumNArgs(1),
		Short: "Print a catalog as scenarios see it, and check it as opm would",
		Long: "Print a catalog's packages, channels, bundles and deprecations as JSON, one blob a line.\n\n" + overlayHelp +
			"\n\nExit 1: opm would refuse to serve it. Exit 2: it cannot be read.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			opened, err := input.open(cmd, paths[:1], paths[1:]...)
			if err != nil {
				return err
			}
			warn(cmd, slices.DeleteFunc(opened[0].Content.Warnings(), func(w catalogs.Warning) bool { return w.Refused }))
			asLoaded := images.Builder{Existing: func(bundle *catalogs.Bundle) string { return bundle.Image }, KeepOperators: true, OperatorImage: catalogs.OperatorImage}
			if err := asLoaded.WriteCatalog(cmd.OutOrStdout(), "", opened[0].Content); err != nil {
				return err
			}
			if err := opened[0].Content.Validate(); err != nil {
				cmd.PrintErrf("opm would not serve this catalog:\n%v\n", err)
				return command.ErrFailed
			}
			return nil
		},
	}
	input.addTo(cmd)
	return cmd
}

type catalogBuild struct {
	catalogInput
	repository, name, layout, base, platform string
	push, standIns                           bool
}

func catalogBuildCommand() *cobra.Command {
	var build catalogBuild
	cmd := &cobra.Command{
		Use:   "build CATALOG [OVERLAY...] --repository HOST[/PATH] (--layout DIR | --push)",
		Args:  cobra.MinimumNArgs(1),
		Short: "Build a catalog image, and images for its bundles",
		Long: "Build a catalog image and an image for each bundle folder, with no container engine. Print their\n" +
			"references and digests, the catalog's last.\n\n" + overlayHelp,
		RunE: build.run,
	}
	build.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&build.repository, "repository", "", "registry host, and perhaps a path, that starts every image's reference")
	flags.StringVar(&build.name, "name", "catalog", "the catalog's name in references, unless it is given as NAME=PLACE")
	flags.StringVar(&build.layout, "layout", "", "write an OCI layout into this new folder")
	flags.BoolVar(&build.push, "push", false, "push to the repository, with your Docker or Podman login")
	flags.StringVar(&build.base, "base", "", "an image with opm, which OLM v0 needs, such as quay.io/operator-framework/opm:v1.73.0")
	flags.StringVar(&build.platform, "platform", "linux/amd64", "the platform to take of the base image")
	flags.BoolVar(&build.standIns, "stand-ins", false, "build an image for every bundle, with an idle operator, so that the cluster pulls nothing else")
	cmd.MarkFlagsOneRequired("layout", "push")
	cmd.MarkFlagsMutuallyExclusive("layout", "push")
	return cmd
}

func (b *catalogBuild) run(cmd *cobra.Command, paths []string) error {
	if err := checkRepository(b.repository); err != nil {
		return err
	}
	opened, err := b.open(cmd, paths[:1], paths[1:]...)
	if err != nil {
		return err
	}
	if opened[0].Named && !cmd.Flags().Changed("name") {
		b.name = opened[0].Name
	}
	warn(cmd, opened[0].Content.Warnings())
	if err := opened[0].Content.ValidateModel(); err != nil && b.base != "" {
		return fmt.Errorf("opm would refuse to serve this catalog: %w", err)
	}
	builder, err := b.builder(cmd)
	if err != nil {
		return err
	}
	all, err := builder.All(b.name, opened[0].Content)
	if err != nil {
		return err
	}
	if b.push {
		err = images.Push(cmd.Context(), all)
	} else {
		err = images.WriteLayout(b.layout, all)
	}
	if err != nil {
		return err
	}
	for _, image := range all {
		digest, err := image.Digest()
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), image.Reference, digest)
	}
	return nil
}

func (b *catalogBuild) builder(cmd *cobra.Command) (images.Builder, error) {
	builder := images.Builder{Repository: b.repository, CSVMetadata: true, KeepOperators: !b.standIns}
	if !b.standIns {
		builder.Existing = func(bundle *catalogs.Bundle) string {
			if bundle.Unpushed() {
				return ""
			}
			return bundle.Image
		}
	}
	if b.base == "" {
		return builder, nil
	}
	platform, err := v1.ParsePlatform(b.platform)
	if err == nil {
		builder.Base, err = images.Pull(cmd.Context(), b.base, remote.WithPlatform(*platform))
	}
	return builder, err
}

// checkRepository demands a host, so that nothing goes to Docker Hub by default.
func checkRepository(repository string) error {
	host, _, _ := strings.Cut(repository, "/")
	_, err := name.NewRepository(repository+"/catalog", name.StrictValidation)
	if err != nil || !strings.ContainsAny(host, ".:") || strings.HasSuffix(repository, "/") || strings.Contains(repository, "//") {
		return fmt.Errorf("--repository must be a registry's host and perhaps a path, such as quay.io/team or localhost:5000, not %q", repository)
	}
	return nil
}
