package app

func costFeature(*App) feature { return feature{} }
