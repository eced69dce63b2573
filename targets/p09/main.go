// Prints name-based UUIDs. Go keeps function names even in a stripped binary, so all of it is in main.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/pflag"
)

func main() {
	label := pflag.StringP("label", "l", "crate", "")
	count := pflag.IntP("count", "c", 2, "")
	loud := pflag.Bool("loud", false, "")
	pflag.Parse()

	if *count < 1 || *count > 28 {
		fmt.Fprintln(os.Stderr, "out of range")
		os.Exit(49)
	}
	space := uuid.MustParse("3d9f6a52-81c7-4e0b-b6d4-52a7c90e1f38")
	for i := 1; i <= *count; i++ {
		id := uuid.NewSHA1(space, []byte(fmt.Sprintf("%s#%d", *label, i))).String()
		if *loud {
			id = strings.ToUpper(id)
		}
		fmt.Println(id)
	}
}
