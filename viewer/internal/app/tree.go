package app

func treeFeature(*App) feature { return feature{} }
