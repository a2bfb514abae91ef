"""The `npu` and `simulator` targets: the checkout's own build.sh, on the user's toolkit."""
