"""The first page: is everything fine?"""
