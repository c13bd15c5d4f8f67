file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)

add_library(gridlens_ui STATIC ${sources})
set_target_properties(gridlens_ui PROPERTIES AUTOMOC ON)
target_link_libraries(gridlens_ui PUBLIC gridlens_core Qt6::Widgets Qt6::Concurrent
                      PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(gridlens_ui PUBLIC GRIDLENS_VERSION="${PROJECT_VERSION}")
gridlens_precompile(gridlens_ui <QApplication> <QBoxLayout> <QLabel> <QPainter> <QPushButton> <QWidget>)
