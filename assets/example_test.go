package assets_test

import (
	"context"
	"fmt"
	"log"

	"plumbline/assets"
	"plumbline/loaders"
)

func Example() {
	level, err := loaders.LoadBytes(context.Background(), assets.LevelName, assets.Level, loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, room := range level.Rooms[:3] {
		fmt.Printf("%s: %s\n", room.Name, room.Zone)
	}
	// Output:
	// Courtyard: The Courtyard
	// Porch: The Porch
	// Great_Hall: The Great Hall
}
