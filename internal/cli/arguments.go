package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// A usageError is a mistake in the arguments.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// unlimited is the most arguments of a command that takes a list.
const unlimited = math.MaxInt

// takes accepts from least to most arguments, and otherwise says what they should be.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("%s needs %s", cmd.Name(), what)
		case len(args) > most:
			return usagef("%s does not expect %q: it takes %s", cmd.Name(), args[most], what)
		}
		return nil
	}
}

func onlyFlags(cmd *cobra.Command, args []string) error { return takes(0, 0, "only flags")(cmd, args) }

// someText accepts one or more words, so that a text need not be quoted.
func someText(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if asText(args) == "" {
			return usagef("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

func asText(args []string) string { return strings.TrimSpace(strings.Join(args, " ")) }

// needFlag refuses a flag that was left out or blank.
func needFlag(name, value, purpose string) error {
	if strings.TrimSpace(value) == "" {
		return usagef("give --%s: %s", name, purpose)
	}
	return nil
}

// flagNeeded is needFlag as a check of the arguments.
func flagNeeded(name, purpose string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, _ []string) error {
		return needFlag(name, cmd.Flag(name).Value.String(), purpose)
	}
}

// eitherFlag refuses two flags that exclude each other.
func eitherFlag(one, other string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
			return usagef("--%s and --%s do not go together", one, other)
		}
		return nil
	}
}

// explainFlag adds to an error in the flags what was probably meant.
func explainFlag(cmd *cobra.Command, err error) error {
	if number, ok := errors.AsType[*strconv.NumError](err); ok && number.Func == "ParseInt" {
		return usagef("%s", strings.Replace(err.Error(), number.Error(), "give a whole number, in digits alone", 1))
	}
	name, unknown := strings.CutPrefix(err.Error(), "unknown flag: --")
	switch singular := strings.TrimSuffix(name, "s"); {
	case unknown && cmd.Flags().Lookup(singular) != nil:
		return usagef("%w; did you mean --%s?", err, singular)
	case strings.HasPrefix(err.Error(), "unknown") && strings.Contains(cmd.Use, " "):
		return usagef("%w; a text that starts with a dash goes last, after --", err)
	}
	return err
}
