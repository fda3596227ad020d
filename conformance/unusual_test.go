package conformance

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
)

// unusual is a world with something that the first few thousand generated ones lack. It is stored whole, because a
// seed would name another world after any change to the generator.
type unusual struct {
	Why        string
	Backtracks bool
	World      world.World
}

func TestUnusualWorlds(t *testing.T) {
	files, _ := filepath.Glob("testdata/unusual/*.json")
	if len(files) == 0 {
		t.Fatal("no world is stored")
	}
	upstream, tolerated := oracle.New(), tally{}
	for _, file := range files {
		stored := readUnusual(t, file)
		c, err := compareWorld(upstream, stored.World, 30)
		if err != nil {
			t.Fatalf("%s, where %s: %v", file, stored.Why, err)
		}
		if c.backtracks != stored.Backtracks {
			t.Errorf("%s: backtracking is %t", file, c.backtracks)
		}
		tolerated.noteTolerated(c)
	}
	t.Log(tolerated)
	tolerated.checkCeilings(t, ceiling{count: unsampled, plus: 2}, ceiling{count: partial}, ceiling{count: unconfirmed, of: offered, percent: 80})
}

func readUnusual(t *testing.T, file string) (stored unusual) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&stored); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return stored
}
