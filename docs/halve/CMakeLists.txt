add_all_modules_sources(OPTYPE halve ACLNNTYPE aclnn)
