add_all_modules_sources(OPTYPE blend ACLNNTYPE aclnn)
