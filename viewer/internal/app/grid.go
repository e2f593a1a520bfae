package app

func gridFeature(*App) feature { return feature{} }
