// Package seeded makes property tests repeatable in any package whose tests import
// it. The flag -rapid.seed still picks another run.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flags
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}
