cmake_minimum_required(VERSION 3.20.6...3.28.0 FATAL_ERROR)

project(LNFeatureSelection)

# Replace example.org with the repository's address, here and in LNFeatureSelection.json, before publishing.
set(EXTENSION_HOMEPAGE "https://example.org/LNFeatureSelection")
set(EXTENSION_CONTRIBUTORS "the LNFeatureSelection contributors")
set(EXTENSION_DESCRIPTION "Label lymph nodes on CT, extract radiomic features and find the few that classify held-out patients. A research tool, not a medical device.")
set(EXTENSION_ICONURL "https://example.org/LNFeatureSelection/Resources/LNFeatureSelection.png")
set(EXTENSION_SCREENSHOTURLS "https://example.org/LNFeatureSelection/Resources/Screenshots/panel.png")
set(EXTENSION_DEPENDS "NA")

find_package(Slicer REQUIRED)
include(${Slicer_USE_FILE})

add_subdirectory(LNFeatureSelection)

include(${Slicer_EXTENSION_GENERATE_CONFIG})
include(${Slicer_EXTENSION_CPACK})
