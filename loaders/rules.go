package loaders

// Rules is the content of a rules file.
type Rules struct {
	Settings
}
