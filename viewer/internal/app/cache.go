package app

func cacheFeature(*App) feature { return feature{} }
